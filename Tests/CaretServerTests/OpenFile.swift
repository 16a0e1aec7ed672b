import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import Foundation
import TestSupport
import Testing

@testable import CaretServer

/// A folder of a test's own, and a daemon.
final class Site {
  let daemon = TestDaemon()
  let folder = FilePath(NSTemporaryDirectory()).canonical.description + "/caretd-test-" + UUID().uuidString

  init() throws { try FileManager.default.createDirectory(atPath: folder + "/sub", withIntermediateDirectories: true) }
  deinit { try? FileManager.default.removeItem(atPath: folder) }

  subscript(name: String) -> String { "\(folder)/\(name)" }

  func uri(_ name: String) -> JSON { .string(FileURI.uri(forPath: FilePath(self[name]))) }
  func write(_ bytes: some Sequence<UInt8>, to name: String) throws {
    try FileWriter.write(bytes, to: self[name])
  }
  /// `Data(contentsOf:)` leaks on an empty file, which fails the address sanitizer.
  func bytes(_ name: String) throws -> [UInt8] { try Disk.read(FilePath(self[name])) { _ in .max } }
  func text(_ name: String) throws -> String { String(decoding: try bytes(name), as: UTF8.self) }

  /// A process that another test is starting holds this one's descriptors for a moment.
  func untilNobodyWrites(_ name: String) throws {
    while try #require(FileSystem.hasWriter(byLease: FilePath(self[name])) as Bool?) { usleep(1000) }
  }

  /// Opens the file for a new client, after writing `text` to it if there is one.
  func open(_ name: String, holding text: String? = nil, _ params: JSON = [:]) throws -> OpenFile {
    if let text { try write(text.utf8, to: name) }
    let file = OpenFile(site: self, name: name, client: TestClient(daemon))
    file.opened = try file.call("open", params)
    return file
  }
}

/// A client that has one file open, and has always applied all that it was sent.
final class OpenFile {
  let site: Site
  let name: String
  let client: TestClient
  var opened = JSON.null
  private var version = 0

  init(site: Site, name: String, client: TestClient) {
    self.site = site
    self.name = name
    self.client = client
  }

  var uri: JSON { site.uri(name) }
  var text: String { get throws { try client.text(uri) } }

  @discardableResult func call(_ method: String, _ params: JSON = [:]) throws -> JSON {
    try client.request("caret/\(method)", params.adding(["uri": uri]))
  }

  /// Asks for a save, without waiting for the answer.
  func beginSaving() {
    client.send(Message.request(id: "save", method: "caret/save", params: ["uri": uri]).json.encoded)
  }

  /// Types `new` behind the first `anchor`, in the place of `erased`.
  func type(_ new: String, after anchor: String, erasing erased: String = "") throws {
    let bytes = Array(try text.utf8)
    let end = try #require(bytes.firstRange(of: Array((anchor + erased).utf8))).upperBound
    version += 1
    client.change(uri, .range(end - erased.utf8.count..<end, in: Rope(bytes[...]), .utf16), to: new, version: version)
  }

  /// Another program writes the file, and the daemon sees that.
  func disk(_ text: String) throws { try disk(bytes: Array(text.utf8)) }

  func disk(bytes: [UInt8]) throws {
    try site.write(bytes, to: name)
    site.daemon.wait(milliseconds: FileWatcher.settle)
    _ = try? call("refresh", ["saving": true])
  }
}
