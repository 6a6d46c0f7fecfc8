import { CodeView, FileBar } from '../../components/code.tsx';
import { Loaded } from '../../components/states.tsx';
import { useQuery } from '../../host/use-query.ts';

export default function Script({ id }: { id: string }) {
  return (
    <Loaded from={useQuery('workflows.script', { id })}>
      {({ file, text }) => (
        <>
          <FileBar name={file} copies={text} />
          <CodeView path={file} text={text} />
        </>
      )}
    </Loaded>
  );
}
