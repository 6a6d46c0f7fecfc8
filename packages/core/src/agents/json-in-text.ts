function parseObject(text: string | undefined): object | undefined {
  try {
    const value = JSON.parse(text ?? '');
    return value && typeof value === 'object' && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function firstBraceSpan(text: string): string | undefined {
  const start = text.indexOf('{');
  if (start < 0) return undefined;
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return text.slice(start, at + 1);
  }
  return undefined;
}

/** The object in a reply from a model that wrote its answer instead of calling the answer tool. */
export function jsonObjectIn(text: string): object | undefined {
  const fenced = text.split('```', 2)[1]?.replace(/^\w*/, '');
  return parseObject(text) ?? parseObject(fenced) ?? parseObject(firstBraceSpan(text));
}
