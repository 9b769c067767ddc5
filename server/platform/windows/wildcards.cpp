// No shell expands `*.spvasm` here, so the C runtime is asked to. MSVC's is asked by linking setargv.obj.
#ifdef __MINGW32__
extern "C" {
int _dowildcard = -1;
}
#endif
