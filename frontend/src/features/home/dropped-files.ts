const MODEL_NAME =
  /\.(pkl|pickle|cloudpickle|joblib|sav|skops|onnx|ubj|json|bst|model|xgb|lgb)(\.(gz|z|bz2|xz|lzma))?$/i;
// LightGBM saves its models as .txt, and people save tables so too.
const TABLE_NAME = /\.(csv|tsv|tab|xlsx|parquet|pq|arff)(\.gz)?$/i;

function tableLikeness({ name }: File): number {
  return MODEL_NAME.test(name) ? -1 : TABLE_NAME.test(name) ? 1 : 0;
}

/** Tell a table from a model by their names. Null if they are not one of each at most. */
export function sortDropped(files: File[]): { table?: File; model?: File } | null {
  const [first, second, ...more] = files.toSorted((a, b) => tableLikeness(b) - tableLikeness(a));
  if (!first || more.length > 0) return null;
  if (!second) return tableLikeness(first) < 0 ? { model: first } : { table: first };
  return tableLikeness(first) > tableLikeness(second) ? { table: first, model: second } : null;
}
