import CNettle

extension ArraySlice<UInt8> {
  /// In lower-case hexadecimal.
  package var sha256: String {
    var context = sha256_ctx()
    nettle_sha256_init(&context)
    withUnsafeBufferPointer { nettle_sha256_update(&context, $0.count, $0.baseAddress) }
    var digest = [UInt8](repeating: 0, count: Int(SHA256_DIGEST_SIZE))
    nettle_sha256_digest(&context, digest.count, &digest)
    return digest.hexadecimal
  }
}

extension [UInt8] {
  /// The SHA-1 by which git knows a file of these bytes.
  package var gitBlobID: [UInt8] {
    var context = sha1_ctx()
    nettle_sha1_init(&context)
    for part in [Array("blob \(count)\0".utf8), self] { nettle_sha1_update(&context, part.count, part) }
    var digest = [UInt8](repeating: 0, count: Int(SHA1_DIGEST_SIZE))
    nettle_sha1_digest(&context, digest.count, &digest)
    return digest
  }

  /// In lower case.
  package var hexadecimal: String { map { ($0 < 16 ? "0" : "") + String($0, radix: 16) }.joined() }
}
