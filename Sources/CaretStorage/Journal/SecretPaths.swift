import CaretSystem

/// Tells by its path whether a file looks secret. The user's own are `JournalSettings.ofUser().secrets`.
///
/// A pattern is the shell's, and fits a file or any folder above it. One that starts with `/` or `~/` fits only there.
package struct SecretPaths: Sendable {
  private static let builtIn = [
    // Settings that hold passwords.
    ".env", ".env.*", "*.env", ".envrc", ".netrc", ".authinfo", ".pgpass", ".my.cnf", ".npmrc", ".pypirc", ".htpasswd",
    ".git-credentials", ".vault-token", "credentials", "credentials.json", "credentials.toml", "secrets.json",
    "secrets.toml", "secrets.y*ml", "*.tfvars", "*.tfstate", "/etc/shadow*", "/etc/gshadow*", "/etc/wireguard",
    // Keys, and files that an editor decrypts.
    "id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "ssh_host_*_key", "*.pem", "*.key", "*.p12", "*.pfx", "*.ppk",
    "*.gpg", "*.pgp", "*.asc", "*.age", "*.kdbx",
    ".ssh", ".gnupg", ".aws", ".kube", ".docker/config.json", ".password-store",
    // Where password managers and the like put a file for editing.
    "/dev/shm", "/run/shm", "/run/user", "/run/secrets", "pass.?????????????", "gopass-edit*", "lpass.??????",
    ".tmp??????/rbw", "ansible-local-*", "kubectl-edit-*",
  ]

  /// The last that fits decides.
  private var rules: [(pattern: FilePath, isSecret: Bool)] = []

  package init() { for pattern in Self.builtIn { add(pattern, isSecret: true) } }

  /// Overrules all patterns so far.
  package mutating func add(_ pattern: String, isSecret: Bool) {
    var whole = FilePath(pattern.hasPrefix("/") ? pattern : "*/" + pattern)
    if pattern.hasPrefix("~/"), let home = Process.path(inVariable: "HOME") {
      whole = home.canonical.appending(FilePath(pattern.dropFirst(2)))
    }
    if pattern.hasSuffix("/") { whole = FilePath(bytes: whole.bytes.dropLast()) }
    rules += [(whole, isSecret), (whole.adding(suffix: "/*"), isSecret)]
  }

  /// `path` must be absolute. A symbolic link is secret if its own name is, or its target's.
  package func contains(_ path: FilePath) -> Bool {
    Set([path, path.canonical]).contains { path in rules.last { path.matches($0.pattern) }?.isSecret == true }
  }
}
