import type { Phrase } from '../phrase.ts';

/** Why the host asks, and what it notes in transcripts and logs. */
export const NOTICES: Phrase[] = [
  // History
  [
    'Put it back, or run `zsw relocate` with the id in the checkout that has taken its place.',
    '请将它放回原处，或在取代它的工作区中带上 id 运行 `zsw relocate`。',
  ],
  ['Run `zsw relocate --id {id}` in your checkout first.', '请先在你的工作区中运行 `zsw relocate --id {id}`。'],
  ['The patch of {id} does not fit the files in {folder}.', '{id} 的补丁与 {folder} 中的文件不匹配。'],
  ['Check out the commit that it was made on, or run `{command}`.', '请检出生成它时的提交，或运行 `{command}`。'],
  ['There is no exported run and no {file} in {folder}.', '{folder} 中既没有导出的运行，也没有 {file}。'],
  [
    'Name a folder that `zsw export` wrote, or the data folder of zsw 1.0, which is ~/.zcode/zsw unless ZSW_ROOT moved it.',
    '请指定 `zsw export` 写出的文件夹，或 zsw 1.0 的数据目录（未设置 ZSW_ROOT 时为 ~/.zcode/zsw）。',
  ],
  ['{file} is not the record of a run.', '{file} 不是运行的记录。'],
  [
    'Export that run again, or move its folder away. Nothing was imported.',
    '请重新导出该运行，或移走它的文件夹。未导入任何内容。',
  ],
  [
    'The work could not be saved as a patch, and is kept in {folder}. {+cause}',
    '工作未能保存为补丁，仍保留在 {folder} 中。{+cause}',
  ],
  ['zsw keeps trying, and will not delete the run meanwhile.', 'zsw 会继续重试，在此期间不会删除此运行。'],
  ['The work has now been saved as a patch.', '工作现已保存为补丁。'],
  ['{id} made only ignored files, which have not been copied out.', '{id} 只生成了被忽略的文件，且尚未复制出来。'],
  [
    'Only {size} MB or {count} ignored files are kept with a run, so these are not: {paths}.',
    '每次运行最多保留 {size} MB 或 {count} 个被忽略的文件，因此未保留：{paths}。',
  ],
  ['{engine} still has the conversation of {id}: {+cause}', '{engine} 仍保留着 {id} 的对话：{+cause}'],

  // Approvals
  ["It is outside the run's directory.", '它在此运行的目录之外。'],
  [
    'It is protected, because it can make programs run outside the sandbox.',
    '它受到保护，因为它能让程序在沙箱之外运行。',
  ],
  ['It is a service on your machine.', '它是你本机上的服务。'],
  ["A command failed to write there, outside the run's directory.", '有命令写入那里时失败，它在此运行的目录之外。'],
  ['It holds credentials.', '其中存有凭据。'],
  ['zsw cannot tell what this tool reads or changes.', 'zsw 无法判断此工具会读取或修改什么。'],
  ['The agent wants to run this outside the sandbox: {why}', '智能体想在沙箱之外运行它：{why}'],
  ['No sandbox is available: {+why}', '没有可用的沙箱：{+why}'],
  ['A yes for the run or the project covers every command.', '若在本次运行或此项目中允许，则所有命令都会被允许。'],
  ['Start the queued agents now? Log in again first.', '现在启动排队中的智能体吗？请先重新登录。'],
  ['Go on after the phase "{name}"?', '阶段“{name}”已结束，是否继续？'],
  ['Needs you. {+kind}: {subject}', '等你处理。{+kind}：{subject}'],
  ['Allowed {+kind}: {subject} (once)', '已允许{+kind}：{subject}（仅此一次）'],
  ['Allowed {+kind}: {subject} (for this run)', '已允许{+kind}：{subject}（本次运行）'],
  ['Allowed {+kind}: {subject} (always for this project)', '已允许{+kind}：{subject}（此项目中始终允许）'],
  ['Allowed {+kind}: {subject}', '已允许{+kind}：{subject}'],
  ['Denied {+kind}: {subject}', '已拒绝{+kind}：{subject}'],
  ['Answered: {text}', '已回答：{text}'],
  ['commands that start with', '这样开头的命令'],
  ['"{scope}" does not cover this request.', '“{scope}”不能涵盖此请求。'],
  ['Name a folder that holds the path.', '请填写包含该路径的文件夹。'],
  ['One around a protected path or credentials does not cover them.', '外层文件夹不涵盖其中受保护的路径和凭据。'],
  ['Give the words that every command in the line starts with.', '请填写这一行中每条命令共同的开头。'],
  [
    'A line with variables, substitutions or redirections can only be allowed whole.',
    '含有变量、替换或重定向的命令行只能整行允许。',
  ],
  ['read', '读取'],
  ['write', '写入'],
  ['network', '联网'],
  ['command', '运行命令'],
  ['tool', '使用工具'],
  ['sign-off', '签核'],
  ['question', '提问'],
  // Agents
  ['Trying again.', '正在重试。'],
  ['Trying again in {seconds} s.', '{seconds} 秒后重试。'],
  ['Waiting for the limit to pass.', '正在等待限流解除。'],
  ['Carrying on in a new process.', '将在新的进程中继续。'],
  ['The provider answered {status}.', '服务商返回了 {status}。'],
  ['The provider could not be reached.', '无法连接服务商。'],
  ['Earlier messages were summarized to fit the context window.', '较早的消息已被概括，以适应上下文窗口。'],
  ['Cancelled before this message was delivered: {text}', '此消息送达之前，运行已被取消：{text}'],
  ['You took over in the interface of {engine}.', '你已在 {engine} 的界面中接管。'],
  ['You left the interface of {engine}.', '你已离开 {engine} 的界面。'],
  [
    'Your answer does not match the schema: {problem}. Give the whole object again, corrected.',
    '回答不符合 Schema：{problem}。已要求智能体改正后重新作答。',
  ],
  [
    'The user denied writing to {path}, so what was put there has been moved to {kept}.',
    '已拒绝写入 {path}，放在那里的内容已移到 {kept}。',
  ],
  [
    '{path} can make programs run, and was put there while a command was running.',
    '{path} 可以让程序运行，它是在命令运行期间出现的。',
  ],
  ['Unless you did that, look at it.', '如果不是你放的，请检查它。'],
  ['It is protected, and was put there while a command was running.', '它受保护，并且是在命令运行期间出现的。'],
  ['If you deny this, it is set aside.', '如果拒绝，它会被移到一旁。'],
  ['The sandbox refused a write.', '沙箱拒绝了一次写入。'],
  [
    "Commands can write in the working directory and in temporary folders, but not to what makes programs run outside it, such as the config of the user's repository or an engine's settings.",
    '命令可以写入工作目录和临时文件夹，但不能写入会让程序在沙箱之外运行的内容，例如用户仓库的配置或引擎的设置。',
  ],
  ['This run is read-only, so commands can write only in temporary folders.', '此运行为只读，命令只能写入临时文件夹。'],
  ["The sandbox hides the user's keys and logins.", '沙箱隐藏了用户的密钥和登录信息。'],
  ['New or changed since you trusted this project: {paths}.', '自你信任此项目以来新增或改动的内容：{paths}。'],
  [
    "Its engine settings and extensions are left out until you run `zsw trust` in the run's directory.",
    '重新信任此项目之前，它的引擎设置和扩展不会加载。',
  ],
  // Workflows
  [
    'The trial has ended. Release the rest with `{command}`.',
    '试点已结束。可在此放行其余的智能体，或运行 `{command}`。',
  ],
  [
    'Paused: a model has no known price, so the cost limit cannot be kept. Resume without it, or abort the run.',
    '已暂停：有模型的价格未知，无法遵守费用上限。请去掉该上限后继续，或中止运行。',
  ],
  [
    'Paused at the limit of {+amount}. Raise it with `{command}`.',
    '已达到上限（{+amount}）并暂停。可在此调高上限，或运行 `{command}`。',
  ],
  [
    'This is a large run: over {+amount}. --max-tokens and --max-cost bound what it spends.',
    '此运行规模较大，已超过 {+amount}。可用 token 或费用上限控制它的花费。',
  ],
  ['This is a large run: over {+amount}.', '此运行规模较大，已超过 {+amount}。'],
  ['1.5 million tokens', '150 万 token'],
  ['{count} agents', '{count} 个智能体'],
  ['{count} tokens', '{count} token'],
  ['Reused: {name}', '已复用：{name}'],
  ['Its result is that of {id}, which has the transcript.', '它沿用了 {id} 的结果，对话记录在那里。'],
  ['Would ask you: {text}', '将会问你：{text}'],
  ['Would ask {agent} ({phase}): {task}', '将会询问 {agent}（{phase}）：{task}'],
  ['Would run: {command}', '将会运行：{command}'],
  ['Lessons are proposed for {path}: {how}', '有新的经验提议加入 {path}：{how}'],
  [
    'The script returned without waiting for {count} of its agents, so they were stopped.',
    '脚本没有等待其中 {count} 个智能体就返回了，它们已被停止。',
  ],
  [
    'A prompt seems to lack a value: "{excerpt}". Check the arguments.',
    '有一条提示词似乎缺少某个值：“{excerpt}”。请检查参数。',
  ],
  [
    '"{pattern}" in .worktreeinclude matches no ignored file.',
    '.worktreeinclude 中的“{pattern}”没有匹配任何被忽略的文件。',
  ],
  [
    'The worktree lacks {paths}: besides dependencies and build output, only {size} GB or {count} files of what git ignores come along.',
    '工作树中缺少 {paths}：除依赖和构建产物外，被 git 忽略的内容最多带入 {size} GB 或 {count} 个文件。',
  ],
  [
    'Name a path in .worktreeinclude to bring it, or put "!" before it there to end this warning.',
    '在 .worktreeinclude 中写上路径即可带入；在路径前加“!”则不再显示此警告。',
  ],
  [
    "The checkout's {names} dependencies are not installed, so the worktree has none either.",
    '检出目录中尚未安装 {names} 的依赖，因此工作树中也没有。',
  ],
  [
    'Run `{command}` in the checkout, or put "setup": {quoted} in .zsw/config.json.',
    '请在检出目录中运行 `{command}`，或在 .zsw/config.json 中写入 "setup": {quoted}。',
  ],
];
