// What people type above the table, as tests of a row. A row has its ranking's columns, and `otherNames`.

// A symbol is that gene alone, and failing that an alias or an id is. Other text is looked for at the start of words.
function searchFor(text, rows) {
  const words = text.toLowerCase().split(/[\s,;]+/).filter(Boolean);
  if (!words.length) return {accepts: () => true, missing: []};
  searchFor.index ??= [row => [row.gene], row => [row.id, ...row.otherNames.split("|")]].map(namesOf => {
    const index = new Map();
    for (const row of rows) {
      for (const name of namesOf(row).map(name => name.toLowerCase())) index.set(name, [...index.get(name) ?? [], row]);
    }
    return index;
  });
  const named = word => searchFor.index.map(index => index.get(word) ?? index.get(word.replace(/^(ens\w+)\.\d+$/, "$1"))).find(Boolean);
  const missing = words.filter(word => !named(word));
  if (missing.length <= words.length / 2 && !(words.length === 2 && missing.length && !/[,;\d]/.test(text))) {
    const found = new Set(words.flatMap(word => named(word) ?? []).map(row => row.rank));
    return {accepts: row => found.has(row.rank), missing};
  }
  const phrase = new RegExp(`(?<![a-z0-9])${text.trim().replace(/\*$/, "").replace(/[^\w\s]/g, "\\$&")}`, "i");
  const columns = text.trim().endsWith("*") ? ["gene"] : ["gene", "name", "disease", "locus"];
  const listed = new Set(words.flatMap(word => /[,;\d]/.test(text) && named(word) || []).map(row => row.rank));
  return {accepts: row => listed.has(row.rank) || columns.some(name => phrase.test(row[name] ?? "")), missing: listed.size ? missing : []};
}

// "chr10:110Mb-125Mb", "10:110,000,000-125,000,000" or "X". Null if the text is none of those.
function regionFor(text) {
  const found = /^(?:chr)?([\w.]+?)(?:[:\s]+([\d.]+)\s*([km]?)b?p?(?:\s*[-–\s]\s*([\d.]+)\s*([km]?)b?p?)?)?$/i.exec(text.trim().replaceAll(",", ""));
  if (!found) return text.trim() ? null : () => true;
  const [, chromosome, from, fromUnit, to, toUnit] = found, unit = letter => ({k: 1e3, m: 1e6})[letter?.toLowerCase()] ?? 1;
  const start = (from ?? 0) * unit(fromUnit || toUnit), end = from == null ? Infinity : to == null ? start : to * unit(toUnit);
  return row => row.chromosome?.toLowerCase() === chromosome.toLowerCase() && row.end >= start && row.start <= end;
}

// "< 0.05", ">= 2", "1..5" or "3". A number may end in %.
function meetsNumber(text, value) {
  const read = number => parseFloat(number.replace("−", "-").replace(",", ".")) / (number.includes("%") ? 100 : 1);
  const [, sign, first, second] = /^\s*([<>]?=?)(.*?)(?:\.\.(.*))?$/.exec(text), limit = read(first);
  if (value == null) return false;
  if (second != null) return value >= limit && value <= read(second);
  return (sign.includes("<") && value < limit) || (sign.includes(">") && value > limit) || (!/^[<>]$/.test(sign) && value === limit);
}
