import CaretSystem
import CaretText
import Foundation
import TestSupport
import Testing

@testable import CaretStorage

@Suite final class FileWriteTests {
  let folder: FilePath
  var path: FilePath { folder.appending("f") }
  var url: URL { URL(filePath: path.description) }

  init() throws { folder = try FileSystem.makeTemporaryFolder() }
  deinit { FileSystem.removeFolder(folder) }

  @Test(arguments: [("old", "old, and more"), ("old", "odd"), (nil, "new"), ("old", nil)] as [(String?, String?)])
  func aFileThatIsNotAsItWasReadIsLeftAlone(read: String?, present: String?) throws {
    try present.map { try FileWriter.write($0.utf8, to: path.description) }
    let write = FileWrite(Rope("mine"), revision: 1, to: path, in: .utf8, replacing: read.map { Array($0.utf8) })
    #expect(try !write.perform())
    #expect((try? String(contentsOf: url, encoding: .utf8)) == present)
    #expect(FileSystem.names(in: folder) == (present == nil ? [] : ["f"]))
  }

  @Test func theLastThatAWatcherHearsOfASavedFileIsThatItCame() throws {
    try FileWriter.write("old".utf8, to: path.description)
    let watcher = try Inotify()
    defer { watcher.descriptor.close() }
    _ = try watcher.watch(folder, writes: false)
    #expect(try FileWrite(Rope("mine"), revision: 1, to: path, in: .utf8, replacing: Array("old".utf8)).perform())
    #expect(watcher.events().last { $0.name == "f" }?.change == .movedIn)
  }

  @Test func aFileThatAWriterHasOpenIsLeftAlone() throws {
    try FileWriter.write("old".utf8, to: path.description)
    let writer = try FileWriter(path.description)
    #expect(try !FileWrite(Rope("mine"), revision: 1, to: path, in: .utf8, replacing: Array("old".utf8)).perform())
    try writer.write("theirs".utf8)
    #expect(try String(contentsOf: url, encoding: .utf8) == "oldtheirs")
  }
}
