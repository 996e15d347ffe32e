/* NVRTC compiles C++, which has bool built in. */
#pragma once
