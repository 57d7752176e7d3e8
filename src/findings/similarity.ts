// Measures how alike the wording of findings is, for cluster.ts.

import { countTerms, type KnownWords } from './terms.ts';

// Low enough that two findings with the same evidence and unrelated claims stay apart.
const EVIDENCE_WEIGHT = 0.5;

// Rarity is judged as if every run had this many findings. With the true number, a run of two would discount
// exactly the words they share.
const NOMINAL_RUN_SIZE = 40;
// A term stops losing weight here, or a claim repeated by many seats would be left with only its differences.
const COMMON_TERM_FINDINGS = 12;

type Wording = { claim: string; evidence: string };
type Vector = Map<string, number>;

/** The TF-IDF cosine of every pair of findings. Row `i` holds its cosines with findings 0 to `i`. */
export function similarities(findings: readonly Wording[]): Float32Array[] {
  const knownWords: KnownWords = new Map();
  const counts = findings.map(({ claim, evidence }) => ({
    claim: countTerms(claim, knownWords),
    evidence: countTerms(evidence, knownWords),
  }));
  const findingsWithTerm = new Map<string, number>();
  for (const { claim, evidence } of counts) {
    for (const term of new Set([...claim.keys(), ...evidence.keys()])) add(findingsWithTerm, term, 1);
  }

  const vectors = counts.map(({ claim, evidence }) => {
    // Each is scaled alone, so that long evidence cannot drown a short claim.
    const vector = weigh(claim, findingsWithTerm);
    for (const [term, weight] of weigh(evidence, findingsWithTerm)) add(vector, term, weight * EVIDENCE_WEIGHT);
    return normalize(vector);
  });
  return dotProducts(vectors, findingsWithTerm);
}

function weigh(counts: Vector, findingsWithTerm: Vector): Vector {
  const vector: Vector = new Map();
  for (const [term, count] of counts) {
    const rarity = Math.log(NOMINAL_RUN_SIZE / Math.min(findingsWithTerm.get(term)!, COMMON_TERM_FINDINGS));
    vector.set(term, Math.sqrt(count) * rarity);
  }
  return normalize(vector);
}

function normalize(vector: Vector): Vector {
  const length = Math.hypot(...vector.values());
  for (const [term, weight] of vector) vector.set(term, weight / length);
  return vector;
}

function add(vector: Vector, term: string, amount: number): void {
  vector.set(term, (vector.get(term) ?? 0) + amount);
}

type Postings = { rows: Int32Array; weights: Float64Array; length: number };

// Rare terms go through an inverted index, so that a pair costs only those it shares. Terms that most findings have
// are faster as plain arrays.
function dotProducts(vectors: Vector[], findingsWithTerm: Vector): Float32Array[] {
  const common = [...findingsWithTerm].filter(([, size]) => size > vectors.length / 2).map(([term]) => term);
  const dense = vectors.map((vector) => Float64Array.from(common, (term) => vector.get(term) ?? 0));
  const index = new Map<string, Postings>();
  for (const [term, size] of findingsWithTerm) {
    if (size > 1 && size <= vectors.length / 2)
      index.set(term, { rows: new Int32Array(size), weights: new Float64Array(size), length: 0 });
  }
  const products = new Float64Array(vectors.length);
  return vectors.map((vector, row) => {
    for (let other = 0; other < row; other++) products[other] = dot(dense[row]!, dense[other]!);
    products[row] = 1;
    for (const [term, weight] of vector) {
      const postings = index.get(term);
      if (postings === undefined) continue;
      accumulate(products, postings, weight);
      postings.rows[postings.length] = row;
      postings.weights[postings.length++] = weight;
    }
    return new Float32Array(products.subarray(0, row + 1));
  });
}

function accumulate(products: Float64Array, { rows, weights, length }: Postings, weight: number): void {
  for (let n = 0; n < length; n++) products[rows[n]!]! += weight * weights[n]!;
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let n = 0; n < a.length; n++) sum += a[n]! * b[n]!;
  return sum;
}
