import { Component, type ReactNode } from 'react';
import { messageOf } from '../../protocol/errors.ts';
import { Button } from './Button.tsx';
import { Notice } from './Notice.tsx';

/** Keeps a part that fails to load or to draw from taking the page with it. An upgrade removes old scripts. */
export class Boundary extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { failure: messageOf(error) };
  }

  override render() {
    if (this.state.failure === undefined) return this.props.children;
    return (
      <Notice actions={<Button onClick={() => location.reload()}>Reload</Button>}>
        This part of the page failed: {this.state.failure}
      </Notice>
    );
  }
}
