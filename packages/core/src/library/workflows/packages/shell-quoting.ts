type Quoting = 'none' | 'single' | 'double' | 'hereDocument' | 'arithmetic';

/** What has a meaning under each kind of quoting. */
const SIGNS: Record<Quoting, RegExp> = {
  none: /\\.|(?<!\S)#[^\n]*|<<<|<<-?[ \t]*(['"\\]?)([\w-]+)['"]?|\(\(|[()'"\n]/gs,
  single: /'/g,
  double: /\\.|\$\(\(?|"/gs,
  hereDocument: /\\.|\$\(\(?/gs,
  arithmetic: /[()]/g,
};
const QUOTES: Record<string, Quoting> = { "'": 'single', '"': 'double' };

/** The quoting that is in force at the end of a command's first part. */
export function quotingAfter(start: string): Quoting {
  const open: Quoting[] = [];
  /** Each begins on the line after the one that names it. */
  const documents: { delimiter: string; quoting: Quoting }[] = [];
  let at = 0;
  while (true) {
    const quoting = open.at(-1) ?? 'none';
    SIGNS[quoting].lastIndex = at;
    const [sign, quote, delimiter] = SIGNS[quoting].exec(start) ?? [];
    if (!sign) return quoting;
    at = SIGNS[quoting].lastIndex;
    // After a quoted delimiter nothing is expanded, except by another shell that is given the text as its script.
    if (delimiter) documents.push({ delimiter, quoting: quote ? 'none' : 'hereDocument' });
    else if (sign === ')' || QUOTES[sign] === quoting) open.pop();
    else if (QUOTES[sign]) open.push(QUOTES[sign]);
    else if (sign === '((' || sign === '$((') open.push('arithmetic', 'arithmetic');
    else if (sign === '(' || sign === '$(') open.push(quoting === 'arithmetic' ? quoting : 'none');
    for (const document of sign === '\n' ? documents.splice(0) : []) {
      const end = new RegExp(`^\t*${document.delimiter}\n`, 'm').exec(start.slice(at));
      if (end) at += end.index + end[0].length;
      else open.push(document.quoting);
    }
  }
}
