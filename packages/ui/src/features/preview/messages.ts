import { defineMessages } from '../../i18n/define.ts';

export const t = defineMessages('preview', {
  en: {
    preview: 'Preview',
    previewOf: 'Preview of {{name}}',
    stopPreview: 'Stop the preview',
    preparing: 'Making a worktree',
    running: 'Starting the server',
    tryAgain: 'Try again',
    port: "The server's port",
    elsewhere: 'This address is on the machine that runs zsw. If your browser is on another, forward the port first:',
  },
  'zh-CN': {
    preview: '预览',
    previewOf: '{{name}} 的预览',
    stopPreview: '停止预览',
    preparing: '正在创建工作树',
    running: '正在启动服务器',
    tryAgain: '重试',
    port: '服务器的端口',
    elsewhere: '此地址位于运行 zsw 的机器上。如果浏览器在另一台机器上，请先转发该端口：',
  },
});
