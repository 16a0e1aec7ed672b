import CNettle

extension ArraySlice<UInt8> {
  /// In lower-case hexadecimal.
  package var sha256: String {
    var context = sha256_ctx()
    nettle_sha256_init(&context)
    withUnsafeBufferPointer { nettle_sha256_update(&context, $0.count, $0.baseAddress) }
    var digest = [UInt8](repeating: 0, count: Int(SHA256_DIGEST_SIZE))
    nettle_sha256_digest(&context, digest.count, &digest)
    return digest.map { ($0 < 16 ? "0" : "") + String($0, radix: 16) }.joined()
  }
}
