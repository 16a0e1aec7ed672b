import CaretSystem

/// Tells by its path whether a file looks secret. The user's own are `JournalSettings.ofUser().secrets`.
///
/// A pattern is the shell's, and fits a file or any folder above it. One that starts with `/` or `~/` fits only there.
package struct SecretPaths: Sendable {
  private static let builtIn = [
    // Settings that hold passwords.
    ".env", ".env.*", "*.env", ".envrc", ".netrc", ".authinfo", ".pgpass", ".my.cnf", ".npmrc", ".pypirc", ".htpasswd",
    ".git-credentials", ".vault-token", "credentials", "credentials.json", "credentials.toml", "secrets.json",
    "secrets.toml", "secrets.y*ml", "*.tfvars", "*.tfvars.json", "*.tfstate", ".terraformrc", "credentials.tfrc.json",
    "kubeconfig", "*.kubeconfig", ".dev.vars", ".s3cfg", ".boto", "rclone.conf", "/etc/shadow*", "/etc/gshadow*",
    "/etc/wireguard",
    // Keys, and files that an editor decrypts.
    "id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "ssh_host_*_key", "*.pem", "*.key", "*.p12", "*.pfx", "*.ppk",
    "*.gpg", "*.pgp", "*.asc", "*.age", "*.kdbx",
    ".ssh", ".gnupg", ".aws", ".kube", ".docker/config.json", ".password-store",
    ".azure", ".config/gcloud", ".config/gh/hosts.yml",
    // What coding agents sign in with.
    ".credentials.json", ".claude.json", ".codex/auth.json", "oauth_creds.json", "opencode/auth.json",
    ".config/github-copilot",
    // Where password managers and the like put a file for editing.
    "/dev/shm", "/run/shm", "/run/user", "/run/secrets", "pass.?????????????", "gopass-edit*", "lpass.??????",
    ".tmp??????/rbw", "ansible-local-*", "kubectl-edit-*",
  ]

  /// A copy of a secret file is one too.
  private static let backupEndings = ["~", "#", ".bak", ".backup", ".old", ".orig", ".save", ".swp", ".tmp"]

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

  /// Whether it is secret; nil if no pattern fits. A symbolic link is secret if its own name is, or its target's.
  /// `path` must be absolute.
  package func verdict(on path: FilePath, canonical: FilePath? = nil) -> Bool? {
    let verdicts = Set([path, canonical ?? path.canonical]).compactMap { path in
      [path, Self.original(of: path)].lazy.compactMap { path in rules.last { path.matches($0.pattern) }?.isSecret }
        .first
    }
    return verdicts.isEmpty ? nil : verdicts.contains(true)
  }

  private static func original(of backup: FilePath) -> FilePath {
    guard let name = backup.components.last?.bytes,
      let ending = backupEndings.first(where: { name.reversed().starts(with: $0.utf8.reversed()) })
    else { return backup }
    return backup.folder.appending(FilePath(bytes: name.dropLast(ending.count).drop { $0 == UInt8(ascii: "#") }))
  }
}
