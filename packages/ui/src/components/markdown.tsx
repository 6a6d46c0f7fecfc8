import { memo } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { isSafeToParse } from './markdown-limits.ts';
import { t } from './messages.ts';

const PLUGINS = [remarkGfm];

const COMPONENTS: Components = {
  a: ({ href = '', children }) =>
    /^https?:\/\//i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    ) : (
      children
    ),
  // Loading an image would let an agent's text send data to any server.
  img: ({ alt, src }) => <span className="text-dim">{t('image', { name: alt || String(src) })}</span>,
};

/** For text from an agent: raw HTML is shown as text, and nothing is fetched. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  if (!isSafeToParse(text)) return <p className="verbatim">{text}</p>;
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
