dwconv_add_program(dwconv-run dwconv-run.cpp LINK DWConvCompileFlags DWConvExecution)
