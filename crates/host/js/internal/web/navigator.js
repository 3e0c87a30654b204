const process = require('process');

class Navigator {
  get hardwareConcurrency() {
    return binding('system').parallelism();
  }

  get language() {
    return 'en-US';
  }

  get languages() {
    return Object.freeze([this.language]);
  }

  get platform() {
    const [system, , , machine] = binding('system').names();
    return `${system} ${machine}`;
  }

  /** Libraries tell by this that they are not in a browser. */
  get userAgent() {
    return `Node.js/${parseInt(process.versions.node)}`;
  }
}

exports.navigator = new (require('internal/web/interface')(Navigator))();
