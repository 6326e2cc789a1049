//! Text and bytes inside XML and HTML.

pub fn escape(text: &str) -> String {
    let escaped = |glyph| match glyph {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' => "&quot;".into(),
        '\n' | '\t' => glyph.to_string(),
        // XML 1.0 cannot hold these at all.
        ..' ' | '\u{FFFE}' | '\u{FFFF}' => "?".into(),
        _ => glyph.to_string(),
    };
    text.chars().map(escaped).collect()
}

pub fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut text = String::new();
    for group in bytes.chunks(3) {
        let mut padded = [0; 4];
        padded[..group.len()].copy_from_slice(group);
        for index in 0..4 {
            let digit = u32::from_be_bytes(padded) >> (26 - 6 * index) & 0x3F;
            text.push(if index <= group.len() { DIGITS[digit as usize].into() } else { '=' });
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn base64_is_that_of_rfc_4648() {
        let encoded = ["", "f", "fo", "foo", "foobar"].map(|text| super::base64(text.as_bytes()));
        assert_eq!(encoded, ["", "Zg==", "Zm8=", "Zm9v", "Zm9vYmFy"]);
    }
}
