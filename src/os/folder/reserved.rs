//! File names that Windows treats as a device or an alternate stream, or silently changes.

const DEVICES: [&str; 7] = ["AUX", "CLOCK$", "CON", "CONIN$", "CONOUT$", "NUL", "PRN"];
/// Each is a device when followed by one digit, including a superscript one.
const PORTS: [&str; 2] = ["COM", "LPT"];
const DIGITS: &str = "0123456789¹²³";

pub fn is_reserved_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end_matches(' ').to_ascii_uppercase();
    let number = PORTS.iter().find_map(|port| stem.strip_prefix(port)?.parse::<char>().ok());
    DEVICES.contains(&stem.as_str())
        || number.is_some_and(|digit| DIGITS.contains(digit))
        || name.ends_with(['.', ' '])
        || name.contains(|glyph| glyph < ' ' || "<>:\"/\\|?*".contains(glyph))
}

#[cfg(test)]
mod tests {
    use super::is_reserved_on_windows;

    #[test]
    fn devices_with_any_ending_and_names_that_would_be_changed_are_reserved() {
        for name in ["con", "Aux.c", "NUL .tar.gz", "COM9.DAT", "lpt²", "CONOUT$", "A.", "A ", "A:B", "A?"] {
            assert!(is_reserved_on_windows(name), "{name}");
        }
        for name in ["CONFIG.SYS", "COM", "COM10", "LPTX.TXT", "A.CON", ".b800-lock", " A", "é"] {
            assert!(!is_reserved_on_windows(name), "{name}");
        }
    }
}
