// swift-tools-version: 6.0
import PackageDescription

// In a package of your own, write the URL out.
guard let repository = Context.environment["CARETD_REPOSITORY"] else {
  fatalError("Set CARETD_REPOSITORY to caretd's git URL")
}

let package = Package(
  name: "Embed",
  dependencies: [.package(url: repository, from: "0.3.0")],
  targets: [.executableTarget(name: "Embed", dependencies: [.product(name: "CaretKit", package: "caretd")])]
)
