/* Arm's MPS2 board, with no more RAM than a small microcontroller has. */

MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 512K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 48K
}

ENTRY(reset)

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
  .weights : { *(.weights) } > FLASH
  .stack (NOLOAD) : { *(.stack) } > RAM
  .data : { dataStart = .; *(.data*) dataEnd = .; } > RAM AT > FLASH
  dataImage = LOADADDR(.data);
  .bss : { *(.bss*) bssEnd = .; } > RAM
  /DISCARD/ : { *(.ARM.exidx*) }
}
