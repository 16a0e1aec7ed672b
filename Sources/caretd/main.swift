import Glibc

print("caretd")
