// The parameters of the page's URL.

export const PARAMETERS = ["run", "args", "machine", "play"];
export const DROPPED_PREFIX = "#dropped-";
/** Other sites add these to the links that they pass on. */
const TRACKING = /^(utm_.*|mc_.*|_.*|.*clid|igshid|ref|si)$/;

/**
 * Describes each part of a link that has no effect.
 * @param {URL} address
 */
export function linkMistakes({ searchParams, hash }) {
  const mistakes = [];
  for (const name of new Set(searchParams.keys())) {
    if (!PARAMETERS.includes(name)) {
      if (!TRACKING.test(name)) {
        mistakes.push(`The link's "${name}" is not one of ${PARAMETERS.join(", ")}.`);
      }
    } else if (searchParams.getAll(name).length > 1) {
      mistakes.push(`The link has "${name}" more than once, and only the first counts.`);
    }
  }
  if (searchParams.get("args") && !searchParams.get("run")) {
    mistakes.push(`The link has "args", but no "run".`);
  }
  if (hash && !hash.startsWith(DROPPED_PREFIX)) {
    mistakes.push(`The link's "${hash}" has no effect. Parameters follow a "?", and a "#" in one is written %23.`);
  }
  return mistakes;
}
