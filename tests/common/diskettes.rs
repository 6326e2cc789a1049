//! Diskette images for the unit tests and the integration tests.

/// The kilobytes, the media byte, the sectors of a cluster and of a FAT, the root's entries, the sectors of a
/// track, and the heads. They are from the table of formats in DOS's Technical Reference.
pub const FORMATS: [[usize; 7]; 8] = [
    [160, 0xFE, 1, 1, 64, 8, 1],
    [180, 0xFC, 1, 2, 64, 9, 1],
    [320, 0xFF, 2, 1, 112, 8, 2],
    [360, 0xFD, 2, 2, 112, 9, 2],
    [720, 0xF9, 2, 3, 112, 9, 2],
    [1200, 0xF9, 1, 7, 224, 15, 2],
    [1440, 0xF0, 1, 9, 224, 18, 2],
    [2880, 0xF0, 2, 9, 240, 36, 2],
];

/// An image with no parameter block, and these files in its root. They take every second cluster.
pub fn image(kilobytes: usize, files: &[(&str, &[u8])]) -> Vec<u8> {
    let [_, media, cluster, fat, root, ..] = *FORMATS.iter().find(|format| format[0] == kilobytes).unwrap();
    let (mut image, mut links) = (vec![0; kilobytes << 10], vec![0xF00 | media, 0xFFF]);
    let root_start = (1 + 2 * fat) * 512;
    for (index, (name, bytes)) in files.iter().enumerate() {
        let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
        let entry = &mut image[root_start + 32 * index..][..32];
        entry[..11].copy_from_slice(format!("{stem:8}{extension:3}").as_bytes());
        // 12 August 1981.
        entry[24..28].copy_from_slice(&[0x0C, 0x03, links.len() as u8, 0]);
        entry[28..].copy_from_slice(&(bytes.len() as u32).to_le_bytes());
        for chunk in bytes.chunks(cluster * 512) {
            let start = root_start + 32 * root + (links.len() - 2) * cluster * 512;
            image[start..][..chunk.len()].copy_from_slice(chunk);
            links.extend([links.len() + 2, 0]);
        }
        *links.iter_mut().nth_back(1).unwrap() = 0xFFF;
    }
    for (index, pair) in links.chunks(2).enumerate() {
        image[512 + 3 * index..][..3].copy_from_slice(&(pair[0] | pair[1] << 12).to_le_bytes()[..3]);
    }
    image
}
