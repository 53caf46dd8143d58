dwconv_add_program(dwconv-opt dwconv-opt.cpp LINK DWConvCompiler DWConvTransformOps)
