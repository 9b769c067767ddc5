#pragma once

namespace spvflow::platform {

// While it lasts, the C library treats this thread's characters as in the "C" locale, whatever the program has chosen.
class ClassicLocale {
 public:
  ClassicLocale();
  ClassicLocale(const ClassicLocale&) = delete;
  ClassicLocale& operator=(const ClassicLocale&) = delete;
  ~ClassicLocale();

 private:
  void* previous_ = nullptr;
};

}  // namespace spvflow::platform
