berth_mlir_layer(Import
  SOURCES EnzymeFlatten.cpp EnzymeOps.cpp
    Import.cpp KrnlCarriers.cpp KrnlMemcpy.cpp KrnlOps.cpp KrnlPools.cpp
    KrnlSlots.cpp KrnlTables.cpp PlainTables.cpp StandIns.cpp
  USES Analysis Boundary Dialect Policy)
add_dependencies(BerthImport BerthDialectIncGen)
