// The definitions that metal-cpp wants in one file of a program. They are alone
// here, so that the linker leaves this file out when the host has its own.

#define NS_PRIVATE_IMPLEMENTATION
#define MTL_PRIVATE_IMPLEMENTATION
#include <Metal/Metal.hpp>
