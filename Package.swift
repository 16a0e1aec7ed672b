// swift-tools-version: 6.0
import PackageDescription

// Loading the shared Swift runtime doubles the time to the first answer. Packed relocations save another megabyte of
// memory, and need glibc 2.36. With no symbol exported, the linker drops the code that nothing calls.
let releaseLinking =
  ["-static-stdlib", "-use-ld=lld"]
  + ["-z", "pack-relative-relocs", "--no-export-dynamic"].flatMap { ["-Xlinker", $0] }

// For the modules that only the executable has, and that do no heavy work on text.
let small: [SwiftSetting] = [.unsafeFlags(["-Osize"], .when(configuration: .release))]

let package = Package(
  name: "caretd",
  products: [
    .executable(name: "caretd", targets: ["caretd"]),
    .library(name: "CaretText", targets: ["CaretText"]),
    .library(name: "CaretRebase", targets: ["CaretRebase"]),
    .library(name: "CaretKit", targets: ["CaretKit"]),
  ],
  targets: [
    .target(name: "CICU", linkerSettings: [.linkedLibrary("icuuc")]),
    .target(name: "CLinux"),
    .target(name: "CCancellation"),
    .systemLibrary(name: "CJansson", pkgConfig: "jansson", providers: [.apt(["libjansson-dev"])]),
    .systemLibrary(name: "CHunspell", pkgConfig: "hunspell", providers: [.apt(["libhunspell-dev"])]),
    .systemLibrary(name: "CSQLite", providers: [.apt(["libsqlite3-dev"])]),
    .systemLibrary(name: "CNettle", providers: [.apt(["nettle-dev"])]),
    .systemLibrary(name: "CZstd", providers: [.apt(["libzstd-dev"])]),

    .target(name: "CaretText", dependencies: ["CICU", "CCancellation"]),
    .target(name: "CaretRebase", dependencies: ["CaretText"]),
    // Rounding calls libm, which nothing else links into a program that imports only CaretKit.
    .target(name: "CaretLayout", dependencies: ["CaretText", "CICU"], linkerSettings: [.linkedLibrary("m")]),
    .target(name: "CaretEditing", dependencies: ["CaretRebase", "CaretLayout", "CICU"]),
    .target(name: "CaretKit", dependencies: ["CaretRebase", "CaretLayout", "CaretEditing"]),
    .target(name: "CaretWorkspace", dependencies: ["CaretRebase", "CaretLayout", "CaretEditing"]),
    .target(name: "CaretSystem", dependencies: ["CICU", "CLinux", "CNettle"]),
    .target(name: "CaretStorage", dependencies: ["CaretRebase", "CaretSystem", "CSQLite", "CZstd"]),
    .target(
      name: "CaretLanguage",
      dependencies: ["CaretText", "CaretRebase", "CaretEditing", "CaretSystem", "CHunspell", "CICU"],
      swiftSettings: small),
    .target(name: "CaretRPC", dependencies: ["CJansson"]),
    .target(name: "CaretClosedFiles", dependencies: ["CaretWorkspace", "CaretStorage"], swiftSettings: small),
    .target(name: "CaretProjects", dependencies: ["CaretStorage"]),
    .target(
      name: "CaretServer", dependencies: ["CaretRPC", "CaretClosedFiles", "CaretLanguage", "CaretProjects"],
      swiftSettings: small),
    .target(name: "CaretClient", dependencies: ["CaretRPC", "CaretStorage"], swiftSettings: small),
    .target(name: "CaretScript", dependencies: ["CaretClient", "CaretServer"], swiftSettings: small),
    .target(name: "CaretAgents", dependencies: ["CaretClient"], swiftSettings: small),
    .target(
      name: "CaretCLI", dependencies: ["CaretAgents", "CaretClient", "CaretScript", "CaretServer"], swiftSettings: small
    ),

    .executableTarget(
      name: "caretd", dependencies: ["CaretCLI"],
      // The flags are on the executable alone, so a package that depends on the libraries never meets them.
      linkerSettings: [.unsafeFlags(releaseLinking, .when(platforms: [.linux], configuration: .release))]),

    .target(name: "TestSupport", dependencies: ["CaretText", "CaretRPC", "CaretSystem"], path: "Tests/TestSupport"),
    .target(name: "FuzzLaws", dependencies: ["CaretAgents", "CaretScript", "TestSupport"], path: "Tests/Fuzz/Laws"),
    .testTarget(name: "FuzzTests", dependencies: ["FuzzLaws"]),
    .testTarget(name: "CaretTextTests", dependencies: ["TestSupport"]),
    .testTarget(name: "CaretSystemTests", dependencies: ["CaretSystem"]),
    .testTarget(name: "CaretStorageTests", dependencies: ["CaretStorage", "TestSupport"]),
    .testTarget(name: "CaretProjectsTests", dependencies: ["CaretProjects", "TestSupport"]),
    .testTarget(name: "CaretRPCTests", dependencies: ["CaretRPC", "TestSupport"]),
    .testTarget(name: "CaretCLITests", dependencies: ["CaretCLI", "TestSupport"]),
    .testTarget(name: "CaretRebaseTests", dependencies: ["CaretRebase", "TestSupport"]),
    .testTarget(name: "CaretServerTests", dependencies: ["CaretClient", "CaretKit", "CaretServer", "TestSupport"]),
    .testTarget(name: "CaretLayoutTests", dependencies: ["CaretLayout", "TestSupport"]),
    .testTarget(name: "CaretEditingTests", dependencies: ["CaretEditing", "TestSupport"]),
    .testTarget(name: "CaretKitTests", dependencies: ["CaretKit"]),
    .testTarget(name: "CaretWorkspaceTests", dependencies: ["CaretWorkspace", "TestSupport"]),
    .testTarget(name: "CaretLanguageTests", dependencies: ["CaretLanguage", "TestSupport"]),
  ]
)

// It has no main of its own, so it links only with libFuzzer. `make fuzz` builds it.
if Context.environment["CARETD_FUZZ"] != nil {
  package.targets.append(.executableTarget(name: "caret-fuzz", dependencies: ["FuzzLaws"], path: "Tests/Fuzz/Driver"))
}
