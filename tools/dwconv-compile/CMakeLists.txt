dwconv_add_program(dwconv-compile dwconv-compile.cpp LINK DWConvCompileFlags)
