//! The bytes of a file in memory.
//!
//! They are held in pages, which copies share until one is written. A gap takes no page, so neither copying
//! nor resizing a large file is slow.

use super::storage::OpenFile;
use std::cell::RefCell;
use std::io;
use std::rc::Rc;

const PAGE_SIZE: usize = 16 << 10;

#[derive(Clone, Debug, Default)]
struct Pages {
    size: u64,
    /// Bytes past the end of a page, or of the list, are zeros.
    pages: Vec<Option<Rc<Vec<u8>>>>,
}

impl Pages {
    fn page(&self, number: usize) -> &[u8] {
        self.pages.get(number).and_then(Option::as_deref).map_or(&[], Vec::as_slice)
    }
}

/// Open handles share one file. A clone is a separate file.
#[derive(Debug, Default)]
pub struct Contents(Rc<RefCell<Pages>>);

fn page_and_offset(position: u64) -> (usize, usize) {
    ((position / PAGE_SIZE as u64) as usize, (position % PAGE_SIZE as u64) as usize)
}

impl Contents {
    /// Another handle to the same file.
    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn is_shared(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }

    pub fn length(&self) -> u64 {
        self.0.borrow().size
    }

    pub fn to_vec(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.length() as usize];
        let file = self.0.borrow();
        for (number, part) in bytes.chunks_mut(PAGE_SIZE).enumerate() {
            let page = file.page(number);
            part[..page.len()].copy_from_slice(page);
        }
        bytes
    }
}

impl From<&[u8]> for Contents {
    fn from(bytes: &[u8]) -> Self {
        let pages = bytes.chunks(PAGE_SIZE).map(|page| Some(Rc::new(page.to_vec()))).collect();
        Self(Rc::new(RefCell::new(Pages { size: bytes.len() as u64, pages })))
    }
}

impl Clone for Contents {
    fn clone(&self) -> Self {
        Self(Rc::new(self.0.as_ref().clone()))
    }
}

impl PartialEq for Contents {
    fn eq(&self, other: &Self) -> bool {
        let (one, other) = (self.0.borrow(), other.0.borrow());
        let is_same_page = |number| {
            let (one, other) = (one.page(number), other.page(number));
            let common = one.len().min(other.len());
            std::ptr::eq(one, other)
                || (one[..common] == other[..common]
                    && one[common..].iter().chain(&other[common..]).all(|&byte| byte == 0))
        };
        one.size == other.size && (0..one.pages.len().max(other.pages.len())).all(is_same_page)
    }
}

impl Eq for Contents {}

impl OpenFile for Contents {
    fn read_at(&mut self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let file = self.0.borrow();
        let length = file.size.saturating_sub(position).min(buffer.len() as u64) as usize;
        let mut done = 0;
        while done < length {
            let (number, offset) = page_and_offset(position + done as u64);
            let part = &mut buffer[done..length.min(done + PAGE_SIZE - offset)];
            let stored = file.page(number).get(offset..).unwrap_or_default();
            let common = stored.len().min(part.len());
            part[..common].copy_from_slice(&stored[..common]);
            part[common..].fill(0);
            done += part.len();
        }
        Ok(length)
    }

    fn write_at(&mut self, position: u64, bytes: &[u8]) -> io::Result<usize> {
        let file = &mut *self.0.borrow_mut();
        let mut done = 0;
        while done < bytes.len() {
            let (number, offset) = page_and_offset(position + done as u64);
            let part = &bytes[done..bytes.len().min(done + PAGE_SIZE - offset)];
            if file.pages.len() <= number {
                file.pages.resize(number + 1, None);
            }
            let page = Rc::make_mut(file.pages[number].get_or_insert_default());
            page.resize(page.len().max(offset + part.len()), 0);
            page[offset..][..part.len()].copy_from_slice(part);
            done += part.len();
            file.size = file.size.max(position + done as u64);
        }
        Ok(done)
    }

    fn size(&mut self) -> io::Result<u64> {
        Ok(self.length())
    }

    fn set_size(&mut self, size: u64) -> io::Result<()> {
        let file = &mut *self.0.borrow_mut();
        let (number, offset) = page_and_offset(size);
        file.pages.truncate(number + usize::from(offset > 0));
        file.pages.shrink_to(2 * number + 1);
        if let Some(Some(last)) = file.pages.get_mut(number) {
            Rc::make_mut(last).truncate(offset);
        }
        file.size = size;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pc::Random;

    #[test]
    fn it_behaves_as_a_vector_and_leaves_its_copies_alone() {
        let (mut file, mut model, mut random) = (Contents::default(), Vec::new(), Random::new(1));
        for round in 0..300 {
            let (copy, before) = (file.clone(), model.clone());
            let position = random.below(5) * PAGE_SIZE + [0, 1, PAGE_SIZE - 1, 700][random.below(4)];
            let length = [1, 2, PAGE_SIZE, 2 * PAGE_SIZE + 1][random.below(4)];
            if random.below(3) == 0 {
                file.set_size(position as u64).unwrap();
                model.resize(position, 0);
            } else {
                file.write_at(position as u64, &vec![round as u8; length]).unwrap();
                model.resize(model.len().max(position + length), 0);
                model[position..][..length].fill(round as u8);
            }
            let (start, mut buffer) = (random.below(model.len() + 1), vec![7; length]);
            let read = file.read_at(start as u64, &mut buffer).unwrap();
            assert!(buffer[..read] == model[start..model.len().min(start + length)]);
            assert!(file.to_vec() == model && copy.to_vec() == before);
            assert!(file == Contents::from(&model[..]) && (file == copy) == (model == before));
        }
    }

    #[test]
    fn a_gap_takes_no_pages() {
        let mut file = Contents::default();
        file.set_size(120_000_000).unwrap();
        file.write_at(100_000_000, b"x").unwrap();
        assert_eq!(file.0.borrow().pages.iter().flatten().count(), 1);
    }
}
