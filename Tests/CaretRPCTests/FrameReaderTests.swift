import CaretRPC
import TestSupport
import Testing

@Suite struct FrameReaderTests {
  /// The bodies and error codes that `input` gives, which must not depend on how it is cut up.
  private func frames(_ input: String, limit: Int = 100) -> [String] {
    let results = [1, 7, 1 << 20].map { step in
      var (reader, rest, found) = (FrameReader(limit: limit), ArraySlice(input.utf8), [String]())
      repeat {
        reader.feed(from: &rest, limit: step)
        if rest.isEmpty { reader.end() }
        while let frame = reader.next() {
          switch frame {
          case .success(let body): found.append(String(decoding: body, as: UTF8.self))
          case .failure(let error): found.append("\(error.code)")
          }
        }
      } while !rest.isEmpty
      return found
    }
    #expect(results.allSatisfy { $0 == results[0] })
    return results[0]
  }

  @Test func headersIgnoreCaseAndOtherFields() {
    #expect(frames("X: y\r\nCONTENT-length:2\r\n\r\n{}\r\nContent-Length: 0\r\n\r\n") == ["{}", ""])
  }

  @Test func linesSkipBlanksAndNeedNoLastEnd() {
    #expect(frames("\n{}\n\r\n[1]") == ["{}", "[1]"])
  }

  @Test func anOversizedMessageIsSkipped() {
    let long = String(repeating: "x", count: 300)
    #expect(frames("Content-Length: 300\r\n\r\n\(long)Content-Length: 1\r\n\r\n1") == ["-32600", "1"])
    #expect(frames("[\(long)\n[]\n") == ["-32600", "[]"])
    #expect(frames("Content-Length: 99999999999999999999999\r\n\r\n") == ["-32600"])
  }

  @Test func aBadHeaderSpoilsOneMessage() {
    #expect(frames("Content-Length: x\r\n\r\n{\"a\":1}Content-Length: 1\r\n\r\n2") == ["-32600", "2"])
  }

  @Test func inputThatEndsEarlyIsAnError() {
    #expect(frames("Content-Length: 5\r\n\r\n{") == ["-32700"])
    #expect(frames("hello") == ["-32700"])
  }

  @Test func linesLongerThanOneReadKeepTheirNeighbours() {
    let long = "[" + String(repeating: "1", count: 70_000)
    let lines = [long, "{}", long + "2", long + "3"]
    #expect(frames(lines.joined(separator: "\n"), limit: 1 << 20) == lines)
  }
}
