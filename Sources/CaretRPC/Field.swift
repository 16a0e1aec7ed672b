/// A value inside a message's params, with the path that an error names it by.
///
/// Each reader throws -32602 if the value is missing, of another type or out of range.
package struct Field: Sendable {
  /// Nil if the member is absent.
  package let value: JSON?
  /// Empty for the params themselves.
  package let path: String

  package init(_ value: JSON?, path: String = "") {
    self.value = value
    self.path = path
  }

  /// A member. One of something that is no object reads as absent, so check with `object()` where that matters.
  package subscript(key: String) -> Field { Field(value?[key], path: path.isEmpty ? key : "\(path).\(key)") }

  /// Nil if the field is absent or null: `try params["count"].given?.integer(in: 1...10) ?? 1`.
  package var given: Field? {
    switch value {
    case nil, .null?: nil
    default: self
    }
  }

  /// True for null too, for the fields where null means something.
  package var isPresent: Bool { value != nil }

  /// How many elements or members it has, if any.
  package var count: Int {
    switch value {
    case .array(let elements)?: elements.count
    case .object(let members)?: members.count
    default: 0
    }
  }

  package func error(_ complaint: String) -> RPCError {
    .invalidParams("\(path.isEmpty ? "params" : String(path.unicodeScalars.prefix(200))) \(complaint)")
  }

  /// This field, once it is known to be an object.
  package func object() throws(RPCError) -> Field {
    guard case .object? = value else { throw expected("an object") }
    return self
  }

  package func members(atMost limit: Int = .max) throws(RPCError) -> [(key: String, field: Field)] {
    guard case .object(let members)? = value else { throw expected("an object") }
    guard members.count <= limit else { throw error("must have at most \(limit) members") }
    return members.map { ($0.key, Field($0.value, path: "\(path).\($0.key)")) }
  }

  package func elements(atMost limit: Int = .max) throws(RPCError) -> [Field] {
    guard case .array(let elements)? = value else { throw expected("an array") }
    guard elements.count <= limit else { throw error("must have at most \(limit) elements") }
    return elements.indices.map { Field(elements[$0], path: "\(path)[\($0)]") }
  }

  package func bool() throws(RPCError) -> Bool {
    guard case .bool(let flag)? = value else { throw expected("true or false") }
    return flag
  }

  /// A whole number, however it is spelled.
  package func integer(in range: ClosedRange<Int> = 0...Int.max) throws(RPCError) -> Int {
    if case .int(let number)? = value, range.contains(number) { return number }
    if case .double(let real)? = value, let number = Int(exactly: real), range.contains(number) { return number }
    if range.lowerBound == .min { throw expected("an integer") }
    throw expected("an integer from \(range.lowerBound) to \(range.upperBound)")
  }

  package func number(in range: ClosedRange<Double>) throws(RPCError) -> Double {
    if case .int(let number)? = value, range.contains(Double(number)) { return Double(number) }
    if case .double(let number)? = value, range.contains(number) { return number }
    throw expected("a number from \(JSON.double(range.lowerBound)) to \(JSON.double(range.upperBound))")
  }

  /// A name or another short string. Use `text()` for document text.
  package func string(atMost bytes: Int = 1024) throws(RPCError) -> String {
    if case .text(let text)? = value, text.count > bytes { throw error("must be at most \(bytes) bytes long") }
    guard let string = value?.stringValue else { throw expected("a string") }
    guard string.utf8.count <= bytes else { throw error("must be at most \(bytes) bytes long") }
    return string
  }

  /// A string of any length, as valid UTF-8. Its indices need not start at zero.
  package func text() throws(RPCError) -> ArraySlice<UInt8> {
    if case .text(let text)? = value { return text }
    guard case .string(let string)? = value else { throw expected("a string") }
    return ArraySlice(string.utf8)
  }

  /// One of an enumeration's names.
  package func choice<Choice: RawRepresentable<String> & CaseIterable>(of type: Choice.Type = Choice.self)
    throws(RPCError) -> Choice
  {
    if let choice = value?.stringValue.flatMap(Choice.init) { return choice }
    throw expected("one of " + Choice.allCases.map { RPCError.quoted($0.rawValue) }.joined(separator: ", "))
  }

  private func expected(_ kind: String) -> RPCError {
    error(value == nil ? "is missing: it must be \(kind)" : "must be \(kind)")
  }
}
