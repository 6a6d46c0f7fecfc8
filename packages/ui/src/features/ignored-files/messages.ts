import { defineMessages } from '../../i18n/define.ts';

export const t = defineMessages('ignored-files', {
  en: {
    hint: 'Git ignores these files, so they are in no patch. Copying them overwrites nothing.',
    toCheckout: 'Copy to checkout',
    toFolder: 'Copy to a folder…',
    copied_one: '{{count}} file is now in {{directory}}',
    copied_other: '{{count}} files are now in {{directory}}',
    inTheWay: 'Not copied, because something else is there: {{paths}}',
    inTheWayHint: 'Copy them to another folder to compare.',
    binary: 'This is not a text file. Copy it out to open it.',
    cut: 'Only the start is shown.',
    more: 'Show {{count}} more',
  },
  'zh-CN': {
    hint: 'Git 忽略这些文件，因此它们不在补丁中。复制时不会覆盖任何文件。',
    toCheckout: '复制到工作区',
    toFolder: '复制到文件夹…',
    copied: '{{count}} 个文件已在 {{directory}} 中',
    inTheWay: '该位置已有其他内容，未复制：{{paths}}',
    inTheWayHint: '可将它们复制到其他文件夹再比较。',
    binary: '这不是文本文件。请复制出来再打开。',
    cut: '仅显示开头部分。',
    more: '再显示 {{count}} 个',
  },
});
