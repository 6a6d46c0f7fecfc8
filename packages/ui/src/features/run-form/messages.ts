import { defineMessages } from '../../i18n/define.ts';

export const t = defineMessages('run-form', {
  en: {
    runAgain: 'Run again',
    draftReplaced: 'Your draft was replaced',
    undo: 'Undo',
  },
  'zh-CN': {
    runAgain: '再次运行',
    draftReplaced: '你的草稿已被替换',
    undo: '撤销',
  },
});
