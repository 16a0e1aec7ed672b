/// The colour that marks one view's caret, handles and highlight.
package struct Tint: Hashable, Sendable {
  /// The highlight's opacity, out of 255.
  private static let highlightAlpha = 0x40

  /// 0xRRGGBB.
  private let rgb: Int

  /// Takes `#rrggbb`, in either case.
  package init?(_ text: String) {
    guard text.utf8.count == 7, text.first == "#", text.dropFirst().allSatisfy(\.isHexDigit),
      let rgb = Int(text.dropFirst(), radix: 16)
    else { return nil }
    self.rgb = rgb
  }

  /// The default of a document's view with this number, from zero. The first is blue, and each next hue lies a golden
  /// angle further on, which keeps any few of them far apart.
  package init(number: Int) {
    let hue = (211 + Double(number) * 137.50776).truncatingRemainder(dividingBy: 360) / 60
    let brightest = 224 - Double(number / 8 % 4) * 24
    rgb = [5.0, 3, 1].reduce(0) { rgb, phase in
      let sector = (phase + hue).truncatingRemainder(dividingBy: 6)
      return rgb << 8 | Int(brightest * (1 - 0.9 * min(sector, 4 - sector).clamped(0, 1)))
    }
  }

  /// `#rrggbb`, for the caret and the handles.
  package var solid: String { "#" + String(1 << 24 | rgb, radix: 16).dropFirst() }
  /// `#rrggbbaa`, to lay over text.
  package var highlight: String { solid + String(Self.highlightAlpha, radix: 16) }
}
