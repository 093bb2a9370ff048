import { signIn, signInProblem } from '../connection/token.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { Notice } from '../ui/Notice.tsx';
import { useStore } from '../ui/store.ts';
import icon from './icon.svg';

export function SignIn({ reason }: { reason?: string }) {
  const problem = useStore(signInProblem) ?? reason;
  return (
    <main className="sign-in">
      <img src={icon} alt="" width={36} height={36} />
      <h1>Sign in to Holdfast</h1>
      <p className="muted">
        Run <code className="literal">holdfast</code> in a terminal on the machine that serves this page, and open the
        link that it gives.
      </p>
      {problem && <Notice>{problem}</Notice>}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void signIn(String(new FormData(event.currentTarget).get('token')).trim());
        }}
      >
        <Field label="Access token" hint="Or paste that link, or the file “token” from the data folder.">
          {(control) => (
            <div className="row">
              {/* biome-ignore lint/a11y/noAutofocus: it is all that the screen has */}
              <input {...control} name="token" type="password" autoComplete="off" autoFocus required />
              <Button type="submit" variant="primary">
                Sign in
              </Button>
            </div>
          )}
        </Field>
      </form>
    </main>
  );
}
