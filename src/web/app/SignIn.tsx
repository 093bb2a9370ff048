import { token } from '../connection/token.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { Notice } from '../ui/Notice.tsx';
import icon from './icon.svg';

function signIn(form: FormData) {
  const pasted = String(form.get('token')).trim();
  // People paste the whole link as often as the token.
  token.set(pasted.replace(/^.*#token=/, ''));
}

export function SignIn({ reason }: { reason?: string }) {
  return (
    <main className="sign-in">
      <img src={icon} alt="" width={36} height={36} />
      <h1>Sign in to Holdfast</h1>
      <p className="muted">
        Run <code>holdfast</code> in a terminal on the machine that serves this page, and open the link that it gives.
      </p>
      {reason && <Notice>{reason}</Notice>}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          signIn(new FormData(event.currentTarget));
        }}
      >
        <Field label="Access token" hint="Or paste what the file “token” in Holdfast’s data folder holds.">
          {(control) => (
            <div className="row">
              <input {...control} name="token" type="password" autoComplete="off" required />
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
