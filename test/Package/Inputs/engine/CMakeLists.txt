# A project in C that wants the DMA engine, and any components in MORE.

cmake_minimum_required(VERSION 3.25)
project(Mover LANGUAGES C)

find_package(Berth REQUIRED COMPONENTS Dma ${MORE})

add_executable(mover mover.c)
target_link_libraries(mover PRIVATE Berth::Dma)
