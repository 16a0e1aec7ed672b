import CaretSystem
import Glibc
import Testing

@Suite struct MountsTests {
  private static func mounts(_ entries: (point: String, type: String)...) -> Mounts {
    let lines = entries.map { "36 35 98:0 / \($0.point) rw,noatime master:1 - \($0.type) source rw\n" }
    return Mounts(listing: lines.joined().utf8)
  }

  @Test(arguments: ["nfs4", "fuse.sshfs", "beegfs", "gfs2", "panfs", "prl_fs", "autofs"])
  func allUnderARemoteMountIsRemote(type: String) {
    let mounts = Self.mounts(("/", "ext4"), (#"/no/my\040files"#, type))
    #expect(mounts.remoteMount(of: "/no/my files") == "/no/my files")
    #expect(mounts.remoteMount(of: "/no/other/../my files/a/b") == "/no/my files")
    #expect(mounts.remoteMount(of: "/no/my files too") == nil && mounts.remoteMount(of: "/no") == nil)
  }

  @Test func theLastMountAtAPointCounts() {
    #expect(Self.mounts(("/no", "autofs"), ("/no", "ext4"), ("/far", "nfs")).remoteMount(of: "/no/a") == nil)
    #expect(Self.mounts(("/no", "autofs"), ("/no", "nfs")).remoteMount(of: "/no/a") == "/no")
  }

  @Test func aRemoteRootMayHaveLocalMounts() {
    let mounts = Self.mounts(("/", "9p"), ("/no", "tmpfs"))
    #expect(mounts.remoteMount(of: "/other/a") == "/" && mounts.remoteMount(of: "/no/a") == nil)
  }

  @Test func aLocalLinkMayLeadToARemoteMount() throws {
    let folder = try FileSystem.makeTemporaryFolder()
    defer { FileSystem.removeFolder(folder) }
    try #require(symlink("/no/sub", folder.appending("link").cString) == 0)
    let mounts = Self.mounts(("/no", "cifs"))
    #expect(mounts.remoteMount(of: folder.appending("link/a")) == "/no")
    #expect(mounts.remoteMount(of: folder.appending("a")) == nil)
  }
}
