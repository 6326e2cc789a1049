//! Squeezing: a Huffman tree, and then its codes from the lowest bit up.

const END_OF_FILE: i16 = 256;

/// Each node has two children. One that is negative is the complement of a value.
pub fn unsqueeze(packed: &[u8], limit: usize) -> Option<Vec<u8>> {
    let (count, rest) = packed.split_first_chunk()?;
    let (tree, codes) = rest.split_at_checked(4 * usize::from(u16::from_le_bytes(*count)))?;
    let (children, _) = tree.as_chunks();
    let (mut bytes, mut node) = (Vec::new(), 0);
    for bit in codes.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1)) {
        let child = i16::from_le_bytes(*children.get(2 * node + usize::from(bit))?);
        node = child.max(0) as usize;
        match !child {
            ..0 => {}
            END_OF_FILE => break,
            _ if bytes.len() == limit => return None,
            value => bytes.push(value.try_into().ok()?),
        }
    }
    Some(bytes)
}
