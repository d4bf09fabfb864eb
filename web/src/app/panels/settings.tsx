// The Settings panel.

import { change, settings } from "../settings";
import { Choice, ActionError, Section, useAsyncAction } from "../ui/controls";
import { player } from "../work";

/** The memory limits on offer, in MiB. WebAssembly's address space has no room for a higher one. */
const MEMORY_LIMITS = [8, 64, 256, 512, 1024, 2048];

export function Settings() {
  const { theme, colour, hasLines, mebibytes } = settings.value;
  const action = useAsyncAction();
  const limitMemory = async (mebibytes: number) => {
    await player.call((runner) => runner.setMemory(mebibytes * 2 ** 20));
    change({ mebibytes });
  };
  return (
    <>
      <Choice
        label="Theme"
        options={
          [
            ["system", "System"],
            ["light", "Light"],
            ["dark", "Dark"],
          ] as const
        }
        value={theme}
        onChange={(theme) => change({ theme })}
      />
      <Choice
        label="Colour cells by"
        options={
          [
            ["state", "State"],
            ["age", "Age"],
          ] as const
        }
        value={colour}
        onChange={(colour) => change({ colour })}
      />
      <p class="note">
        By age, a cell is born orange and leaves a trail. Rule tables keep their own colours. Far out, a pixel shows its
        density, or its rarest state.
      </p>
      <Choice
        label="Grid lines"
        options={[
          [true, "Shown"],
          [false, "Hidden"],
        ]}
        value={hasLines}
        onChange={(hasLines) => change({ hasLines })}
      />
      <Section title="Memory limit">
        <select
          aria-label="Memory limit"
          value={mebibytes}
          onChange={({ currentTarget }) => action.start(() => limitMemory(Number(currentTarget.value)))}
        >
          {MEMORY_LIMITS.map((limit) => (
            <option key={limit} value={limit}>
              {limit < 1024 ? `${limit} MiB` : `${limit / 1024} GiB`}
            </option>
          ))}
        </select>
        <ActionError action={action} />
        <p class="note">
          A run that needs more stops at an exact generation. After a change, earlier edits can no longer be undone.
        </p>
      </Section>
    </>
  );
}
