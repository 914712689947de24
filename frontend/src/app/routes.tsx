import { lazy, type ComponentType } from 'react';
import { Route, Routes } from 'react-router';

import { DatasetLayout } from './dataset-layout';
import { NotFound } from './not-found';
import { PageBody, Shell } from './shell';

function page<Name extends string>(load: () => Promise<Record<Name, ComponentType>>, name: Name) {
  return lazy<ComponentType>(async () => ({ default: (await load())[name] }));
}

const Home = page(() => import('@/features/home/home-page'), 'HomePage');
const Import = page(() => import('@/features/import/import-page'), 'ImportPage');
const Dataset = page(() => import('@/features/dataset/dataset-page'), 'DatasetPage');
const Where = page(() => import('@/features/where/where-page'), 'WherePage');
const Why = page(() => import('@/features/why/why-page'), 'WhyPage');
const Model = page(() => import('@/features/model/model-page'), 'ModelPage');

export function AppRoutes() {
  return (
    <Routes>
      <Route element={<Shell />}>
        <Route element={<PageBody />}>
          <Route index element={<Home />} />
          <Route path="import/:uploadId" element={<Import />} />
          <Route path="*" element={<NotFound />} />
        </Route>
        <Route path="datasets/:datasetId" element={<DatasetLayout />}>
          <Route index element={<Dataset />} />
          <Route path="where" element={<Where />} />
          <Route path="why" element={<Why />} />
          <Route path="model" element={<Model />} />
        </Route>
      </Route>
    </Routes>
  );
}
