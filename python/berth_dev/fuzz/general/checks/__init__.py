"""Puts a program through Berth, and judges what comes out."""
