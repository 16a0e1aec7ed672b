import Glibc

extension FilePath {
  /// Whether the whole path fits a shell pattern, in which `*` also stands for slashes and leading dots.
  package func matches(_ pattern: FilePath) -> Bool { fnmatch(pattern.cString, cString, 0) == 0 }
}
