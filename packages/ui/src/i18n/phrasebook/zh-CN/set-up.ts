import type { Phrase } from '../phrase.ts';

/** What the checks of the set-up find. */
export const SET_UP: Phrase[] = [
  ['settings', '设置'],
  ['data folder', '数据目录'],
  ['sandbox', '沙箱'],
  ['default engine', '默认引擎'],
  ['The defaults, as there is no {file}', '使用默认值，因为没有 {file}'],
  [
    'In config.json, zsw ignores what names no engine: {keys}.',
    'config.json 中这些项不对应任何引擎，已被忽略：{keys}。',
  ],
  [
    'Use one of {engines}, or add `command` or `acp` to define an engine.',
    '请改用 {engines} 之一，或添加 `command` 或 `acp` 来定义引擎。',
  ],
  ['Other users can look into {path}.', '其他用户可以查看 {path}。'],
  ['Set its mode to 700 with chmod.', '请用 chmod 把它的权限设为 700。'],
  ['The disk that holds {path} has under 1 GB free.', '{path} 所在磁盘的可用空间不足 1 GB。'],
  ['Free some space: `zsw clean` can help.', '请腾出一些空间，“清理”可以帮忙。'],
  ['git was not found.', '没有找到 git。'],
  ['git {version} is too old to apply patches.', 'git {version} 版本过旧，无法应用补丁。'],
  ['Install git {version} or later, and put it on your PATH.', '请安装 git {version} 或更高版本，并把它加入 PATH。'],
  ['Commands run inside it.', '命令在沙箱中运行。'],
  ['There is none, so zsw asks before each command.', '没有沙箱，因此 zsw 会在运行每条命令前询问。'],
  ['There is none for this system.', '此系统没有沙箱。'],
  ['Install bubblewrap, socat and bash.', '请安装 bubblewrap、socat 和 bash。'],
  ['{+found}, not logged in', '{+found}，未登录'],
  ['{+found}, logged in', '{+found}，已登录'],
  ['{version}, bundled', '{version}，随 zsw 提供'],
  ['No engine is logged in, so no agent can work.', '没有任何引擎已登录，智能体无法工作。'],
  ['Runs go to {engine}, which is not logged in.', '运行会交给 {engine}，但它尚未登录。'],
  ['Mend it, or set defaultEngine to {engines}.', '请修复它，或把默认引擎设为 {engines}。'],
];
