berth_mlir_layer(Driver
  SOURCES Arrays.cpp Capture.cpp
    CompileCommand.cpp Crashes.cpp Diagnostics.cpp Driver.cpp
    Output.cpp OutputFiles.cpp Request.cpp RunCommand.cpp Unreadable.cpp
    VerifyCommand.cpp Workbench.cpp
  USES Pipeline Report Run Terminal)
