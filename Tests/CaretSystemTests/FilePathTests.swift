import CaretSystem
import Testing

@Suite struct FilePathTests {
  @Test func namesThatOnlyLookAlikeAreDifferentFiles() throws {
    let folder = try FileSystem.makeTemporaryFolder()
    defer { FileSystem.removeFolder(folder) }
    let names: [FilePath] = ["e\u{301}", "\u{E9}", FilePath(bytes: [0xE8]), FilePath(bytes: [0xE9])]
    for name in names { try Descriptor(opening: folder.appending(name), for: .creating(permissions: 0o600)).close() }
    #expect(FileSystem.names(in: folder) == names)
    #expect(Set(names.map { folder.appending($0).canonical }).count == 4)
    FileSystem.removeFolder(folder)
    #expect(#expect(throws: SystemError.self) { try FileStatus(of: folder) }?.isMissingFile == true)
  }

  @Test func pathsJoinAndSplit() {
    #expect(FilePath("/a").appending("b") == "/a/b" && FilePath.root.appending("b") == "/b")
    #expect(FilePath("/a").appending("/b") == "/b")
    #expect(FilePath("a/b").folder == "a/" && FilePath("b").folder == "./")
    #expect(FilePath("/a//b/").components == ["a", "b"])
  }

  @Test func aMissingFileHasACanonicalPathToo() {
    #expect(FilePath("/no such folder/./a/../b").canonical == "/no such folder/b")
  }
}
