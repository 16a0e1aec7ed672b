import CaretClient
import CaretStorage
import CaretSystem

/// The folders that an agent may touch.
struct Roots {
  private let folders: [FilePath]
  private let working = FilePath(".").absolute.canonical

  /// None means the working folder.
  init(_ given: [FilePath]) throws {
    folders = (given.isEmpty ? ["."] : given).map(\.absolute.canonical)
    for folder in folders where (try? FileStatus(of: folder).kind) != .folder {
      throw Failure("--root \(folder) is not a folder")
    }
  }

  /// `path` must be canonical.
  func contains(_ path: FilePath) -> Bool { folders.contains { path.lies(in: $0) } }

  /// The file's path without links, which is the only one to be used from then on. The file need not exist.
  ///
  /// A relative path starts at the working folder. Where that is in no root, it may also start at the first root.
  func resolve(_ given: FilePath) throws -> FilePath {
    guard given.bytes.last != UInt8(ascii: "/"), given.components.last != ".", given.components.last != ".." else {
      throw Failure("\(Style.harmless(given.description)) names a folder. Give a file.")
    }
    // Taken as they stand, these would make a folder named ~ or file: here.
    guard !given.bytes.starts(with: "~/".utf8), !given.bytes.starts(with: "file:/".utf8) else {
      throw Failure("Give a plain path, absolute or from the working folder, with no ~ and no file: before it.")
    }
    let starts = contains(working) ? [working] : [working, folders[0]]
    // Past some number of links the resolving stops, and leaves a link in the path.
    let paths = starts.map { $0.appending(given).canonical }.filter { path in
      contains(path) && path.entriesOnTheWay.allSatisfy { $0.path.linkTarget == nil }
    }
    guard let path = paths.first else {
      let list = folders.map(\.description).joined(separator: ", ")
      throw Failure(Style.harmless("\(given) leads outside the folders that these tools may touch: \(list)"))
    }
    return path
  }

  /// Whether a file is secret by the path that was given, which may be a link, or by the one that it resolves to.
  func isSecret(_ given: FilePath, resolved: FilePath) -> Bool {
    let spelled = [working, folders[0]].map { $0.appending(given) }.first { $0.canonical == resolved }
    return Secrecy.of(spelled ?? resolved) != nil
  }

  /// What to call a resolved path in an answer. It can be given back as an argument.
  func name(of path: FilePath) -> FilePath {
    guard path.lies(in: working), path != working else { return path }
    let names = path.components.dropFirst(working.components.count)
    return FilePath(bytes: names.map(\.bytes).joined(separator: "/".utf8))
  }
}

extension FilePath {
  fileprivate func lies(in folder: FilePath) -> Bool { components.starts(with: folder.components) }
}
