//! Whether a sequence of calls is one that a tree of ordered and unordered groups allows.

use std::collections::{BTreeSet, HashSet};

use super::{ExpectedCall, Node};

/// Whether `nodes` account for all of the `made` calls. `fits` compares an expected call with the
/// made call at an index.
pub fn allows(nodes: &[Node], made: usize, fits: &dyn Fn(&ExpectedCall, usize) -> bool) -> bool {
    Sequence { made, fits }.ordered(nodes, 0).contains(&made)
}

/// Each method gives every index at which its nodes can end, having started at `start`.
struct Sequence<'a> {
    made: usize,
    fits: &'a dyn Fn(&ExpectedCall, usize) -> bool,
}

impl Sequence<'_> {
    fn node(&self, node: &Node, start: usize) -> BTreeSet<usize> {
        match node {
            Node::Call(call) => {
                let taken = (start < self.made && (self.fits)(call, start)).then_some(start + 1);
                taken
                    .into_iter()
                    .chain(call.optional.then_some(start))
                    .collect()
            }
            Node::Ordered(nodes) => self.ordered(nodes, start),
            Node::Unordered(nodes) => {
                let calls = nodes.iter().map(|node| match node {
                    Node::Call(call) => Some(&**call),
                    _ => None,
                });
                match calls.collect::<Option<Vec<_>>>() {
                    Some(calls) => self.unordered_calls(&calls, start),
                    None => self.unordered_groups(nodes, start),
                }
            }
        }
    }

    fn ordered(&self, nodes: &[Node], start: usize) -> BTreeSet<usize> {
        nodes.iter().fold([start].into(), |starts, node| {
            starts
                .into_iter()
                .flat_map(|start| self.node(node, start))
                .collect()
        })
    }

    /// If one pairing covers the made calls and another the required ones, a third covers both.
    fn unordered_calls(&self, calls: &[&ExpectedCall], start: usize) -> BTreeSet<usize> {
        let required: Vec<_> = calls.iter().filter(|call| !call.optional).collect();
        let covers = |pairs: Vec<Option<usize>>, wanted| pairs.iter().flatten().count() == wanted;
        let lengths = (required.len()..=calls.len().min(self.made - start)).filter(|&length| {
            covers(
                pair(length, calls.len(), |made, at| {
                    (self.fits)(calls[at], start + made)
                }),
                length,
            ) && covers(
                pair(required.len(), length, |at, made| {
                    (self.fits)(required[at], start + made)
                }),
                required.len(),
            )
        });
        lengths.map(|length| start + length).collect()
    }

    fn unordered_groups(&self, nodes: &[Node], start: usize) -> BTreeSet<usize> {
        let steps: Vec<Vec<_>> = (start..=self.made)
            .map(|at| nodes.iter().map(|node| self.node(node, at)).collect())
            .collect();
        // Each state is the set of members used so far, and where they end.
        let mut states = HashSet::from([(0u32, start)]);
        for _ in nodes {
            let mut next = HashSet::new();
            for (used, at) in states {
                for member in (0..nodes.len()).filter(|member| used & 1 << member == 0) {
                    next.extend(
                        steps[at - start][member]
                            .iter()
                            .map(|end| (used | 1 << member, *end)),
                    );
                }
            }
            states = next;
        }
        states.into_iter().map(|(_, end)| end).collect()
    }
}

/// Pairs as many as can be of `left` things with `right` things that fit them, preferring the
/// earlier left ones. Gives each right thing's partner.
pub fn pair(left: usize, right: usize, fits: impl Fn(usize, usize) -> bool) -> Vec<Option<usize>> {
    fn place(
        one: usize,
        options: &[Vec<usize>],
        partners: &mut [Option<usize>],
        tried: &mut [bool],
    ) -> bool {
        let free = options[one]
            .iter()
            .find(|other| partners[**other].is_none());
        let found = free.or_else(|| {
            options[one].iter().find(|&&other| {
                !std::mem::replace(&mut tried[other], true)
                    && partners[other].is_some_and(|rival| place(rival, options, partners, tried))
            })
        });
        found
            .inspect(|other| partners[**other] = Some(one))
            .is_some()
    }
    let options: Vec<Vec<_>> = (0..left)
        .map(|one| (0..right).filter(|other| fits(one, *other)).collect())
        .collect();
    let mut partners = vec![None; right];
    for one in 0..left {
        place(one, &options, &mut partners, &mut vec![false; right]);
    }
    partners
}
