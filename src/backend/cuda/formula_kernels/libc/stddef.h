/* NVRTC has size_t and ptrdiff_t built in. */
#pragma once

#ifndef NULL
#define NULL nullptr
#endif
